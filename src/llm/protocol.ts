import type { LanguageModelV3, LanguageModelV3GenerateResult } from '@ai-sdk/provider'
import type { Prompt, Reply } from './messages.ts'
import type { SchemaDialect } from './portable-schema.ts'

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
  connect(connection: Connection, send: typeof fetch): Promise<WireModel>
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
  /** Offered before the others. */
  isSuggested?: boolean
}

/** An AI SDK model, as it is or wrapped. */
export interface WireModel extends Pick<LanguageModelV3, 'doGenerate'> {
  /** Throws if the server answered something other than this prompt. */
  check?(prompt: Prompt, result: LanguageModelV3GenerateResult, signal: AbortSignal): Promise<void>
  /** Adds what the library leaves out of a reply. */
  amend?(message: Reply['message'], result: LanguageModelV3GenerateResult): Reply['message']
}
