import { parentPort, workerData } from 'node:worker_threads'
import jsQR from 'jsqr'

const { data, width, height } = workerData as { data: Uint8Array; width: number; height: number }
// The package's types describe an ES module's default export, which its CommonJS build is itself.
const decode = jsQR as unknown as typeof jsQR.default
parentPort?.postMessage(decode(new Uint8ClampedArray(data), width, height)?.data)
