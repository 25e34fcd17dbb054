import { readHostAddress } from './address.ts'
import type { RemoteHost } from './remote.ts'

/** The home's running host. The code that talks to it loads only if there is one. */
export async function findHost(home: string): Promise<RemoteHost | undefined> {
  return readHostAddress(home) && (await import('./remote.ts')).RemoteHost.find(home)
}
