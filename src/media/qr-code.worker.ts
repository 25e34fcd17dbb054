import { parentPort, workerData } from 'node:worker_threads'
import { qrPixels } from './qr-pixels.ts'

parentPort?.postMessage(qrPixels(workerData as Uint8Array))
