import type { Browser, CDPSession } from 'playwright-core'
import { Failure } from '../../core/failure.ts'
import { MEGABYTE } from '../../core/size.ts'
import { capped } from '../../net/body.ts'
import { REDIRECTS } from '../../net/redirects.ts'
import { LARGEST_PAGE_BYTES } from './read.ts'

const UNPACKED_PER_PAGE_MB = 64

/**
 * Reads documents and compressed replies whole before the browser gets them, until the session is detached. The proxy's
 * count of traffic stops neither in time: a browser takes in a document only as fast as it can lay it out, and a few
 * compressed megabytes may hold gigabytes.
 */
export async function limitReplies(browser: Browser, onExcess: (failure: Failure) => void): Promise<CDPSession> {
  const session = await browser.newBrowserCDPSession()
  let room = UNPACKED_PER_PAGE_MB * MEGABYTE

  async function readWhole(requestId: string, url: URL): Promise<Buffer> {
    const chunks: Buffer[] = []
    for await (const chunk of capped(bodyOf(session, requestId), LARGEST_PAGE_BYTES, url)) {
      room -= chunk.length
      if (room < 0) throw new Failure('limit', `网页和它加载的内容一共超过了 ${UNPACKED_PER_PAGE_MB} MB 的上限`)
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  }

  session.on('Fetch.requestPaused', async (paused) => {
    const { requestId, request, resourceType, responseStatusCode: status, responseHeaders = [] } = paused
    const has = (header: string) => responseHeaders.some(({ name }) => name.toLowerCase() === header)
    try {
      const isRedirect = status !== undefined && REDIRECTS.has(status) && has('location')
      if (status === undefined || isRedirect || !(resourceType === 'Document' || has('content-encoding'))) {
        return void (await session.send('Fetch.continueRequest', { requestId }))
      }
      const body = (await readWhole(requestId, new URL(request.url))).toString('base64')
      // Without a phrase, a status that has no standard one is refused.
      const responsePhrase = paused.responseStatusText || 'OK'
      await session.send('Fetch.fulfillRequest', {
        requestId,
        responseCode: status,
        responsePhrase,
        responseHeaders,
        body,
      })
    } catch (error) {
      if (error instanceof Failure) onExcess(error)
      await session.send('Fetch.failRequest', { requestId, errorReason: 'Failed' }).catch(() => {})
    }
  })
  await session.send('Fetch.enable', { patterns: [{ requestStage: 'Response' }] })
  return session
}

async function* bodyOf(session: CDPSession, requestId: string): AsyncGenerator<Buffer> {
  const { stream: handle } = await session.send('Fetch.takeResponseBodyAsStream', { requestId })
  for (let isOver = false; !isOver; ) {
    const { data, base64Encoded, eof } = await session.send('IO.read', { handle, size: MEGABYTE })
    yield Buffer.from(data, base64Encoded ? 'base64' : 'utf8')
    isOver = eof
  }
}
