import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../core/failure.ts'
import { foldersOf } from '../core/home.ts'

/** How other commands reach the running host. The file is the owner's alone, so its token proves ownership. */
export interface HostAddress {
  pid: number
  home: string
  url: string
  token: string
}

export const addressFile = (home: string) => join(foldersOf(home).data, 'host.json')

function identityOf(folder: string): string {
  const { dev, ino } = statSync(folder, { bigint: true })
  return `${dev}:${ino}`
}

/** Undefined when there is no host, or only a file that a killed one left behind or that was copied from another home. */
export function readHostAddress(home: string): HostAddress | undefined {
  // Throws if the home is unreadable. Otherwise it would be taken for a home with no host.
  if (!statSync(addressFile(home), { throwIfNoEntry: false })) return undefined
  let address: HostAddress | undefined
  try {
    const written = JSON.parse(readFileSync(addressFile(home), 'utf8')) as HostAddress
    if (identityOf(written.home) !== identityOf(home)) return undefined
    address = written
    process.kill(address.pid, 0)
    return address
  } catch (error) {
    return codeOf(error) === 'EPERM' ? address : undefined
  }
}
