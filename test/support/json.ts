/** JSON from the wire, a recording or a tool. The test's assertions check its shape. */
// biome-ignore lint/suspicious/noExplicitAny: such a value has no declared type
export type Json = any

export type JsonObject = Record<string, Json>
