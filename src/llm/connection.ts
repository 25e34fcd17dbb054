import type { Config } from '../core/config.ts'
import { withOptions } from './options.ts'
import type { Connection, Protocol } from './protocol.ts'
import { type ModelList, modelSettings, protocolOf, splitModelName } from './settings.ts'

export function connectionsOf(config: Config, list: ModelList): Connection[] {
  const { models } = config.read(modelSettings)
  return models[list].flatMap((name) => {
    const { provider, model } = splitModelName(name)
    const settings = models.providers[provider]
    const protocol = protocolOf(settings)
    if (!settings || !protocol) return []
    const baseUrl = addressOf(protocol, settings.base_url)
    const modelOptions = settings.models?.[model]?.options ?? {}
    const options = withOptions(settings.options ?? {}, modelOptions, null)
    return { name, provider, model, protocol, baseUrl, apiKey: settings.api_key ?? '', options, modelOptions }
  })
}

function addressOf({ baseUrl, version }: Protocol, given = baseUrl): string {
  // People paste the whole endpoint.
  const url = given.replace(/\/+$/, '').replace(/\/(chat\/completions|messages|responses|embeddings)$/, '')
  return !version || /\/v\d\w*$/.test(url) ? url : `${url}/${version}`
}
