import { shortIdOf } from '../../core/open-id.ts'
import type { BackendAccount } from '../backend.ts'
import { asText, type Fields } from '../values.ts'
import { Buttons } from './buttons.ts'
import { Client } from './client.ts'
import { Directory } from './directory.ts'
import { Ledger } from './ledger.ts'
import type { OfficialEntry } from './settings.ts'

/** One official bot: what its back end's parts share. */
export class Bot {
  readonly account: BackendAccount
  /** Made from the AppID, since QQ's own id for a bot is too long for a number. */
  readonly selfId: number
  readonly client: Client
  readonly directory: Directory
  readonly ledger: Ledger
  readonly buttons = new Buttons()
  /** QQ's id for the bot, and the OpenIDs by which groups know it. */
  readonly ownIds = new Set<string>()
  name = ''

  constructor(entry: OfficialEntry, account: BackendAccount) {
    this.account = account
    this.selfId = shortIdOf(`bot ${entry.app_id}`)
    this.client = new Client(entry, account.scope)
    this.directory = new Directory(account.scope, this.selfId)
    this.ledger = new Ledger(account.scope, this.selfId)
  }

  introduce({ id, username }: Fields): void {
    if (id) this.ownIds.add(asText(id))
    this.name = asText(username) || this.name
  }

  isSelf(openId: string): boolean {
    return this.ownIds.has(openId)
  }

  /** QQ leaves the scheme off some links. */
  link(url: string): string {
    if (!url || /^https?:\/\//i.test(url)) return url
    const [api, bare] = [new URL(this.client.url), url.replace(/^\/\//, '')]
    return `${bare.startsWith(`${api.host}/`) ? api.protocol : 'https:'}//${bare}`
  }
}
