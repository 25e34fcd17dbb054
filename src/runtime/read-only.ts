import type { Restriction } from './caller.ts'
import { hasTrait } from './catalog.ts'

/** `because` names the switch, and `hint` says how to lift it. */
export function readOnly(because: string, hint: string): Restriction {
  return ({ entry, form }) =>
    entry.effect === 'read' || hasTrait(entry, 'composes')
      ? undefined
      : { reason: `${form.name} 是会改状态的写操作，而现在是只读模式（${because}），所以它没有注册`, hint }
}
