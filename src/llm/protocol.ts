import type { LanguageModelV3, LanguageModelV3GenerateResult } from '@ai-sdk/provider'
import type { ModelHttp } from './http.ts'
import type { Prompt, Reply } from './messages.ts'
import type { SchemaDialect } from './portable-schema.ts'

export type Json = Record<string, unknown>

/** One way of talking to models. Settings load every definition at start-up, so `connect` imports whatever is heavy. */
export interface Protocol {
  /** What `protocol` says in `models.providers`. */
  name: string
  aliases?: string[]
  baseUrl: string
  /** Added to an address that ends without one, such as the bare host that the vendor's own client takes. */
  version?: string
  presets: Omit<Preset, 'protocol'>[]
  /** Serves OpenAI's paths for speech, pictures and video. */
  hasMediaPaths?: boolean
  /** Takes sound and whole videos as a message's attachments. */
  takesRecordings?: boolean
  schemaDialect?: SchemaDialect
  /** Rewrites the id of a call, which any model may have made, as one that this protocol accepts. */
  fitCallId?(id: string): string
  connect(connection: Connection, http: ModelHttp): Promise<WireModel>
}

/** One entry of a model list, ready to be called. */
export interface Connection {
  /** `provider/model`, as the list spells it. */
  name: string
  provider: string
  model: string
  protocol: Protocol
  /** Has its version segment and no trailing slash. */
  baseUrl: string
  apiKey: string
  /** For the body of a conversation's requests: the provider's options, and over them the model's. */
  options: Json
  /** The model's alone, for other endpoints. */
  modelOptions: Json
}

/** A ready-made connection that the panel offers. */
export interface Preset {
  /** The name that the connection gets. */
  name: string
  label: string
  protocol: string
  /** Absent for the protocol's own address; empty if the operator must give one. */
  base_url?: string
  /** One that calls tools, to start from. Absent for a web service. */
  model?: string
  /** Switches thinking off: a group will not wait for it. */
  options?: Json
  /** Offered before the others. */
  isSuggested?: boolean
}

/** A request about to leave. `options` are merged into `body` last, so the operator has the last word. */
export interface Outgoing {
  url: string
  body: Json
  options: Json
}

/** A change to a request, tried when a refusal matches `complaint`. */
export interface Adjustment {
  complaint: RegExp
  apply(request: Outgoing): unknown
}

/** How a protocol's events add up to a reply. A stream that shows its end in neither way was broken off. */
export interface StreamFormat {
  /** The body that the reply would have had unstreamed. */
  assemble(events: Json[]): Json
  isLast?(event: Json): boolean
  hasEnding?(reply: Json): boolean
}

/** What happens between a protocol's library and the wire. */
export interface WireFormat extends StreamFormat {
  /** Makes the library's request a streaming one. */
  prepare(request: Outgoing): unknown
  /** Bends a reply into the shape that the library demands. */
  straighten?(reply: unknown): unknown
  adjustments?: Adjustment[]
}

/** An AI SDK model, as it is or wrapped. */
export interface WireModel extends Pick<LanguageModelV3, 'doGenerate'> {
  /** Throws if the server answered something other than this prompt. */
  check?(prompt: Prompt, result: LanguageModelV3GenerateResult, signal: AbortSignal): Promise<void>
  /** Adds what the library leaves out of a reply. */
  amend?(message: Reply['message'], result: LanguageModelV3GenerateResult): Reply['message']
}
