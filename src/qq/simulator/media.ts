import { createHash, randomUUID } from 'node:crypto'
import { BoundedMap, MEBIBYTE, sizeOf } from './bounded.ts'

export interface MediaFile {
  /** What segments call `file`. */
  name: string
  size: number
  bytes?: Buffer
  /** Where the content lives when the simulator does not hold it. Never fetched. */
  url?: string
}

export const MEDIA_PATH = '/_media/'
export const LARGEST_FILE = 64 * MEBIBYTE

/** Images, voice, video and files. Those given as bytes are served by the simulator's HTTP port, as QQ's servers would. */
export class Media {
  origin = ''
  /** Uploads in progress: the chunks so far, by stream id. */
  readonly streams = new BoundedMap<string, { filename: string; chunks: (Buffer | undefined)[] }>({
    count: 64,
    bytes: LARGEST_FILE,
  })
  /** What OCR reads or speech recognition hears in a file, by its name. */
  readonly texts = new BoundedMap<string, string>({ count: 1000, bytes: MEBIBYTE })
  /** The name of the content of each file that someone sent, by its `file_id`. */
  readonly fileIds = new BoundedMap<string, string>({ count: 1000, bytes: MEBIBYTE })
  readonly #files = new BoundedMap<string, MediaFile>({ count: 1000, bytes: LARGEST_FILE })
  rkey = randomUUID()

  get(name: string): MediaFile | undefined {
    return this.#files.get(name)
  }

  add(file: MediaFile): MediaFile {
    return this.#files.set(file.name, file, file.bytes?.length ?? sizeOf(file))
  }

  addBytes(bytes: Buffer, extension: string): MediaFile {
    return this.add({ name: contentName(bytes, extension), size: bytes.length, bytes })
  }

  link(name: string): string {
    return (
      this.get(name)?.url ?? `${this.origin}${MEDIA_PATH}download?${new URLSearchParams({ name, rkey: this.rkey })}`
    )
  }

  /** The content behind a link, unless the link has expired. */
  download(query: URLSearchParams): Buffer | undefined {
    return query.get('rkey') === this.rkey ? this.get(query.get('name') ?? '')?.bytes : undefined
  }

  /** Links handed out so far stop working. `get_image` gives a fresh one. */
  expireLinks(): void {
    this.rkey = randomUUID()
  }
}

export function contentName(content: Buffer | string, extension: string): string {
  return `${createHash('md5').update(content).digest('hex')}${extension}`
}
