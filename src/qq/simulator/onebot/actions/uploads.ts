import { createHash } from 'node:crypto'
import { extname } from 'node:path'
import { LARGEST_FILE } from '../../media.ts'
import type { Params } from '../parameters.ts'
import type { Qq } from '../qq.ts'
import { hostPath } from '../segment-shapes.ts'
import type { Actions } from './action.ts'

const MOST_CHUNKS = 10_000

function takeChunk(id: string, params: Params, qq: Qq): object {
  const { streams } = qq.world.media
  const total = params.number('total_chunks')
  if (!streams.get(id) && !(total >= 1 && total <= MOST_CHUNKS)) qq.refuse('total_chunks is required for a new stream')
  const stream = streams.get(id) ?? {
    filename: params.text('filename'),
    chunks: Array.from({ length: total }, () => undefined),
  }
  const index = params.number('chunk_index')
  if (!Object.hasOwn(stream.chunks, index)) qq.refuse(`invalid chunk index: ${index}`)
  stream.chunks[index] = Buffer.from(params.text('chunk_data'), 'base64')
  const received = stream.chunks.filter((chunk) => chunk !== undefined)
  const size = received.reduce((sum, { length }) => sum + length, 0)
  if (size > LARGEST_FILE) {
    streams.delete(id)
    qq.refuse('file is too large for the simulator')
  }
  streams.set(id, stream, size)
  return {
    type: 'stream',
    stream_id: id,
    status: 'chunk_received',
    received_chunks: received.length,
    total_chunks: stream.chunks.length,
  }
}

function complete(id: string, params: Params, qq: Qq): object {
  const { media } = qq.world
  const { filename, chunks } = media.streams.get(id) ?? qq.refuse('stream not found')
  const bytes = Buffer.concat(chunks.map((chunk, index) => chunk ?? qq.refuse(`chunk ${index} is missing`)))
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  media.streams.delete(id)
  if ((params.text('expected_sha256') || sha256) !== sha256) qq.refuse('sha256 mismatch')
  const { name, size } = media.addBytes(bytes, extname(filename))
  return {
    type: 'response',
    stream_id: id,
    status: 'file_complete',
    file_path: hostPath(name),
    file_size: size,
    sha256,
  }
}

// Ways to put bytes on the implementation's host. The path that they return works wherever a `file` is taken.
export const uploadActions: Actions = {
  upload_file_stream(params, qq) {
    const id = params.text('stream_id')
    if (!/^[\w-]{1,128}$/.test(id)) qq.refuse('stream_id: expected 1 to 128 letters, digits, _ or -', 'param')
    return params.flag('is_complete') ? complete(id, params, qq) : takeChunk(id, params, qq)
  },

  download_file(params, qq) {
    const base64 = params.text('base64') || qq.refuse('the simulator does not download from a URL')
    return { file: hostPath(qq.world.media.addBytes(Buffer.from(base64, 'base64'), extname(params.text('name'))).name) }
  },
}
