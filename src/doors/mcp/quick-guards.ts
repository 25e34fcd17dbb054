import { JSONRPCErrorResponseSchema, JSONRPCResultResponseSchema } from '@modelcontextprotocol/core'
import { isRecord } from '../../core/json-schema.ts'

/**
 * The SDK tells a request from a response by trying each response schema on it. Those failed parses leave garbage
 * that outlives a minor collection, and cost a quarter of every call. A message that lacks a schema's required key
 * gets the same verdict here without being parsed.
 */
export function installQuickGuards(): void {
  for (const [schema, key] of [
    [JSONRPCResultResponseSchema, 'result'],
    [JSONRPCErrorResponseSchema, 'error'],
  ] as const) {
    const parse = schema.safeParse.bind(schema)
    const mismatch = parse({})
    Object.defineProperty(schema, 'safeParse', {
      value: (message: unknown) => (isRecord(message) && key in message ? parse(message) : mismatch),
      configurable: true,
    })
  }
}
