import type { BaseLocationHook } from 'wouter'
import { useHashLocation } from 'wouter/use-hash-location'

/** The router's view of `#/audit?tool=mute_member`: the page, without its filters. */
export const usePageLocation: BaseLocationHook = Object.assign(
  (): ReturnType<BaseLocationHook> => {
    const [address, navigate] = useHashLocation()
    return [address.replace(/\?.*/, ''), navigate]
  },
  { hrefs: (href: string) => `#${href}` },
)

const queryOf = (address: string) => new URLSearchParams(address.split('?')[1])

/**
 * A list's filters, kept in the address so that a reload or a link shows the same rows. Empty is no filter.
 * A change leads back to the first page.
 */
export function useFilters<Key extends string>(...keys: Key[]) {
  const query = queryOf(useHashLocation()[0])
  const filters = Object.fromEntries(keys.map((key) => [key, query.get(key) ?? ''])) as Record<Key, string>
  function narrow(more: Partial<typeof filters>): void {
    const given = Object.entries<string>({ ...Object.fromEntries(queryOf(location.hash)), page: '', ...more })
    const next = String(new URLSearchParams(given.filter(([, value]) => value)))
    history.replaceState(null, '', location.hash.replace(/\?.*/, '') + (next && `?${next}`))
    dispatchEvent(new Event('hashchange'))
  }
  return [filters, narrow] as const
}

export function usePage() {
  const [{ page }, narrow] = useFilters('page')
  return [Number(page) || 1, (next: number) => narrow({ page: next > 1 ? String(next) : '' })] as const
}
