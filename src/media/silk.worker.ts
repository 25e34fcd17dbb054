import { parentPort, workerData } from 'node:worker_threads'
import { decode, encode } from 'silk-wasm'

const { direction, input, rate } = workerData as { direction: 'encode' | 'decode'; input: Uint8Array; rate: number }

void (direction === 'encode' ? encode : decode)(input, rate).then(({ data }) => parentPort?.postMessage(data))
