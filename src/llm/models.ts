import { configuration } from '../core/config.ts'
import { accountService, type Scope } from '../core/scope.ts'
import { connectionsOf } from './connection.ts'
import { EMBEDDING_BATCH, type Embeddings, embedBatch } from './embeddings.ts'
import { type Attempt, type FallbackOptions, modelFallback } from './fallback.ts'
import { connect, type Generate } from './generate.ts'
import { modelHttp } from './http.ts'
import { type Attachment, estimateTokens, type Prompt, type Reply, type TokenCount } from './messages.ts'
import type { Connection } from './protocol.ts'
import { ModelFailure } from './refusal.ts'
import { type ModelList, modelSettings } from './settings.ts'
import { type Speech, speechToText, textToSpeech } from './speech.ts'
import { modelUsage, type Payer } from './usage.ts'

export interface RequestOptions extends FallbackOptions {
  /** Whose quota is checked and charged. */
  payer: Payer
  /** Counts against the payer's turns for the day. */
  opensTurn?: boolean
  /** Told once the request has been counted, which an aborted one is too. */
  onCounted?(): void
}

export interface Question {
  /** `vision` when there are images, else `chat`. */
  list?: ModelList
  system?: string
  text: string
  images?: Attachment[]
}

const NO_TOKENS: TokenCount = { input: 0, cached: 0, output: 0 }
/** Speech endpoints report no tokens, so a call is charged a flat amount in order to count against quotas. */
const SPEECH_TOKENS: TokenCount = { ...NO_TOKENS, input: 2000 }

/** Every use of a model goes through here: quota, retries, fallback, then the usage record. */
export class Models {
  readonly #scope: Scope
  readonly #connected = new Map<string, Generate>()
  /** For each model, how much of its last prompt came from the provider's cache. */
  readonly #cachedShare = new Map<string, number>()

  constructor(scope: Scope) {
    this.#scope = scope
  }

  has(list: ModelList): boolean {
    return this.#scope.use(configuration).read(modelSettings).models[list].length > 0
  }

  /** One step of a conversation. */
  reply(list: ModelList, prompt: Prompt, options: RequestOptions): Promise<Reply> {
    const attempt: Attempt<Reply> = (connection, _send, deadline) =>
      this.#generate(connection, prompt, deadline, options)
    return this.call(list, options, attempt, ({ tokens }) => tokens)
  }

  /** Loads the first chat model's library and has it write a request, which goes nowhere. The next real one is quicker. */
  async rehearse(prompt: Prompt): Promise<void> {
    const [connection] = connectionsOf(this.#scope.use(configuration), 'chat')
    const nowhere = () => Promise.reject(new Error('a rehearsal'))
    const generate = connection && (await connect(connection, nowhere))
    await generate?.(prompt, new AbortController().signal).catch(() => {})
  }

  /** One question and its answer, which is never empty, without tools or history. */
  async ask({ list, system, text, images }: Question, options: RequestOptions): Promise<string> {
    const prompt: Prompt = { system, messages: [{ role: 'user', text, attachments: images }] }
    const attempt: Attempt<Reply> = async (connection, _send, deadline) => {
      const { message, tokens } = await this.#generate(connection, prompt, deadline, options)
      if (!message.text) throw Object.assign(new ModelFailure('rejected', '模型没有作答'), { tokens })
      return { message, tokens }
    }
    const asked = list ?? (images?.length ? 'vision' : 'chat')
    return (await this.call(asked, options, attempt, ({ tokens }) => tokens)).message.text
  }

  /** `audio` is WAV or MP3: no provider reads QQ's own formats. */
  transcribe(audio: Attachment, options: RequestOptions): Promise<string> {
    const attempt: Attempt<string> = async (connection, send, deadline) => {
      if (!connection.protocol.takesRecordings) return speechToText(connection, send, audio)
      const messages = [{ role: 'user' as const, text: '逐字转写这段语音，只输出转写结果。', attachments: [audio] }]
      return (await this.#generate(connection, { messages }, deadline, options)).message.text
    }
    return this.call('transcribe', options, attempt, () => SPEECH_TOKENS)
  }

  /** Speaks as MP3, or as WAV where that is refused. */
  speak(speech: Speech, options: RequestOptions): Promise<Attachment> {
    const voice = speech.voice ?? this.#scope.use(configuration).read(modelSettings).models.voice
    const attempt: Attempt<Attachment> = (connection, send) => textToSpeech(connection, send, { ...speech, voice })
    return this.call('speech', options, attempt, () => SPEECH_TOKENS)
  }

  /** A vector for each text, all from one model: the first that answers, or `options.only`. */
  async embed(texts: readonly string[], options: RequestOptions): Promise<Embeddings> {
    const all: Embeddings = { model: options.only ?? '', vectors: [] }
    for (let start = 0; start < texts.length; start += EMBEDDING_BATCH) {
      const batch = texts.slice(start, start + EMBEDDING_BATCH)
      const { model, vectors } = await this.call(
        'embedding',
        { ...options, only: all.model || undefined },
        (connection, send) => embedBatch(connection, send, batch),
        ({ tokens }) => tokens,
      )
      all.model = model
      all.vectors.push(...vectors)
    }
    return all
  }

  /** Runs any request against a model list. A transient failure repeats `attempt`. */
  async call<T>(
    list: ModelList,
    options: RequestOptions,
    attempt: Attempt<T>,
    tokensOf: (result: T) => TokenCount = () => NO_TOKENS,
  ): Promise<T> {
    const usage = this.#scope.use(modelUsage)
    usage.admit(options.payer, options.opensTurn)
    const [model, result] = await this.#scope.use(modelFallback).run(list, options, async (connection, ...rest) => {
      try {
        return [connection.name, await attempt(connection, ...rest)] as const
      } catch (error) {
        if (error instanceof ModelFailure && error.tokens) usage.record(options.payer, connection.name, error.tokens)
        throw error
      }
    })
    this.#count(options, model, tokensOf(result))
    return result
  }

  #count({ payer, opensTurn, onCounted }: RequestOptions, model: string, tokens: TokenCount): void {
    this.#scope.use(modelUsage).record(payer, model, tokens, opensTurn)
    onCounted?.()
  }

  async #generate(
    connection: Connection,
    prompt: Prompt,
    deadline: AbortSignal,
    options: RequestOptions,
  ): Promise<Reply> {
    const key = JSON.stringify({ ...connection, protocol: connection.protocol.name })
    const generate = this.#connected.get(key) ?? (await connect(connection, this.#scope.use(modelHttp)))
    this.#connected.set(key, generate)
    deadline.throwIfAborted()
    try {
      const reply = await generate(prompt, deadline)
      this.#cachedShare.set(connection.name, reply.tokens.cached / Math.max(1, reply.tokens.input))
      return reply
    } catch (error) {
      // The provider bills what it has read but never reports it. Uncounted, aborting would be a way round the quota.
      if (options.signal?.aborted) {
        const input = estimateTokens(prompt)
        const cached = Math.floor(input * (this.#cachedShare.get(connection.name) ?? 0))
        this.#count(options, connection.name, { input, cached, output: 0 })
      }
      throw error
    }
  }
}

export const models = accountService('models', (scope) => new Models(scope))
