import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { instructionsFor } from './instructions.ts'
import { createMcpServer } from './server.ts'
import { StdioTransport } from './stdio-transport.ts'
import type { ToolService } from './tool-service.ts'

const POLL_MS = 10
const POLLS_PER_PROBE = 25

/** Serves MCP on stdin and stdout. Resolves when the client has gone, or has hung up and been answered. */
export function serveOverStdio(tools: ToolService, toolSet: string, onError: (error: Error) => void): Promise<void> {
  let unanswered = 0
  const answered = () => void unanswered--
  const counted = <T>(work: T | Promise<T>): Promise<T> => {
    const answer = Promise.resolve(work)
    unanswered++
    answer.then(answered, answered)
    return answer
  }
  let listing: ReturnType<ToolService['list']> | undefined
  const connection: ToolService = {
    // The list never changes during a connection.
    list: () => {
      listing ??= Promise.resolve(tools.list()).catch((error: unknown) => {
        listing = undefined
        throw error
      })
      return counted(listing)
    },
    call: (name, args, signal) => counted(tools.call(name, args, signal)),
  }

  const transport = new StdioTransport()
  serveStdio(() => createMcpServer(connection, instructionsFor(toolSet)), { transport, onerror: onError })

  return new Promise((resolve) => {
    const finishAnswering = async () => {
      await nextTurn()
      for (let polls = 1; unanswered > 0; polls++) {
        // Only a write shows whether anyone still reads, and JSON allows a space before the next message.
        if (polls % POLLS_PER_PROBE === 0) process.stdout.write(' ')
        await delay(POLL_MS)
      }
      await nextTurn()
      process.stdout.write('', () => resolve())
    }
    process.stdin.once('end', finishAnswering).on('error', finishAnswering)
    process.stdout.on('error', () => resolve())
    const closeConnection = transport.onclose
    transport.onclose = () => {
      closeConnection?.()
      resolve()
    }
  })
}
