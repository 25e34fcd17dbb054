import type { Place } from '../../../src/runtime/place.ts'
import { recordAt, useConfig } from './config.ts'
import { useApi } from './hooks.ts'
import { useStatus } from './status.ts'

/** The groups that the account is in, and those that the config has an entry for. */
export function useGroups() {
  const joined = useApi('GET /qq/groups', {}).data ?? []
  const configured = Object.keys(recordAt(useConfig().data?.values, ['groups']))
  const names = new Map(joined.map(({ group_id, group_name }) => [String(group_id), group_name]))
  const nameOf = (id: number | string) => names.get(String(id))
  const labelOf = (id: number | string) => (nameOf(id) ? `${nameOf(id)}（${id}）` : `群 ${id}`)
  const toOptions = (ids: string[]) => [...new Set(ids)].map((id) => ({ value: id, label: labelOf(id) }))
  return {
    nameOf,
    labelOf,
    configured: toOptions(configured),
    all: toOptions([...configured, ...names.keys()]),
  }
}

/** The names of the people in a list's rows, asked for together. */
export function usePeople(numbers: (number | string | null | undefined)[]) {
  const ids = [...new Set(numbers.map(Number).filter(Boolean))].sort().join()
  const names = useApi('GET /qq/names', { ids }, { smooth: true, enabled: ids !== '' }).data ?? {}
  return { labelOf: (id: number | string) => (names[id] ? `${names[id]}（${id}）` : String(id)) }
}

/** Says where each of these records belongs, by name. */
export function usePlaces(places: Place[]) {
  const [groups, people] = [useGroups(), usePeople(places.map(({ user_id }) => user_id))]
  return ({ group_id, user_id }: Place) => {
    if (!group_id) return user_id ? `${people.labelOf(user_id)}的私聊` : '全局'
    return user_id ? `${groups.labelOf(group_id)}里的${people.labelOf(user_id)}` : groups.labelOf(group_id)
  }
}

/** Categories, then tools: what a rule, a grant or a persona may name. */
export function useToolOptions() {
  const categories = useApi('GET /tools/categories', {}).data ?? []
  const keys: string[] = categories.map(({ key }) => key)
  const tools = categories
    .flatMap((category) => category.tools)
    .filter(({ name, isCore }) => !isCore && !keys.includes(name))
  return [
    { group: '类别', items: categories.map(({ key, name }) => ({ value: key, label: `${name}（整类）` })) },
    {
      group: '工具',
      items: tools.map(({ name, description }) => ({
        value: name,
        label: `${name} ${description.split(/[，；。：（]/)[0]}`,
      })),
    },
  ]
}

/** Times are shown in the configured zone, as the bot says them. */
export function useClock() {
  const timeZone = useStatus().timezone
  const format = new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'medium' })
  return (time: number) => format.format(time)
}
