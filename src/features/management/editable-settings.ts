import type { ConfigEdit } from '../../core/config-file.ts'
import { Failure } from '../../core/failure.ts'
import { alternativesOf, isRecord, type JsonSchema } from '../../core/json-schema.ts'
import { nearestName } from '../../core/nearest.ts'

/** Settings by their dotted keys. */
export type SettingKeys = Map<string, JsonSchema>

/** The settings marked `.meta({ chat: true })`. A mark covers one value, never a section, so a new key starts closed. */
export function editableKeys({ properties = {} }: JsonSchema, prefix = ''): SettingKeys {
  return new Map(
    Object.entries(properties).flatMap(([key, schema]): [string, JsonSchema][] => {
      const section = alternativesOf(schema).find((alternative) => alternative.properties)
      if (section) return [...editableKeys(section, `${prefix}${key}.`)]
      return schema.chat === true && !schema.secret ? [[prefix + key, schema]] : []
    }),
  )
}

/** `{ wake: { ambient: 'quiet' } }` as `[['wake.ambient', 'quiet']]`. */
export function flatten(changes: Record<string, unknown>, prefix = ''): [string, unknown][] {
  return Object.entries(changes).flatMap(([key, value]): [string, unknown][] =>
    isRecord(value) ? flatten(value, `${prefix}${key}.`) : [[prefix + key, value]],
  )
}

export function notEditable(key: string, known: string[]): Failure {
  const guess = nearestName(key, known)
  return new Failure('denied', `${key} 不是能在聊天里修改的设置${guess ? `，是不是想写 ${guess}？` : ''}`, {
    hint: '用 describe 看哪些能改；其余的由主人在面板或 config.yaml 里改',
  })
}

export type Edit = ConfigEdit & { description: string; labels?: unknown }

/** For the person who is asked to confirm it. */
export function describeEdit({ path, value, description, labels }: Edit): string {
  const [what] = description.split(/[：；]|，(?:例如|即|0 )/)
  const place = path[0] === 'groups' ? `群 ${path[1]} ` : '全局'
  const names = new Map(Object.entries(typeof value === 'boolean' ? { true: '是', false: '否' } : (labels ?? {})))
  const shown = names.get(String(value)) ?? ([value ?? '默认值'].flat().join('、') || '无')
  return `${place}的“${what}”改为：${shown}`
}
