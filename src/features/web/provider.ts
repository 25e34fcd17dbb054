import type { Provider as Connection } from '../../llm/settings.ts'
import type { OutsideService, ServiceOptions } from '../../net/outside-service.ts'

/**
 * A service that searches the web, reads pages, or both. Settings load every definition at start-up, so `search` and
 * `read` build their own schemas and import whatever is heavy.
 */
export interface WebProvider {
  /** What settings call it, as a `provider` and as its connection's `protocol`. */
  name: string
  /** What errors and the panel call it. */
  label: string
  /** Empty if operators run their own. */
  baseUrl: string
  /** The end of a pasted address that is really an endpoint or a version, which each call adds for itself. */
  suffix?: RegExp
  /** A public engine, visited as a browser. It has no connection, and its address is in `web_search.base_urls`. */
  isKeyless?: boolean
  /** Whether a connection of another protocol will do. `isNamed` says that the operator chose it. */
  borrows?(connection: Connection, isNamed: boolean): boolean
  /** Without this, the key is sent as a bearer token. */
  headers?(key: string | undefined): Record<string, string>
  hints?: ServiceOptions['hints']
  /** In characters. */
  longestQuery?: number
  search?(service: OutsideService, query: string, count: number): Promise<Hit[]>
  read?(service: OutsideService, url: string): Promise<Page>
}

export interface Hit {
  title: string
  url: string
  snippet: string
  /** In the provider's own words; empty if it gave none. */
  date: string
}

export interface Page {
  /** After redirects, where the reader can tell. */
  url: string
  title: string
  text: string
}

export const CHECK_KEY = '检查 models.providers 里这条连接的 api_key'
export const BLOCKED = '返回的不是搜索结果，可能是验证页，或页面改版了'
