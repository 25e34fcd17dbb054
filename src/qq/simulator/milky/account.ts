import type { zodApiCategories } from '@saltify/milky-types'
import type * as z from 'zod'
import type { Api } from '../../milky/apis.ts'
import type { KnownDialect } from '../../milky/dialects.ts'
import type { Changes } from '../changes.ts'
import type { Group, Member, Person, World } from '../world.ts'

type Categories = typeof zodApiCategories
type SchemaOf<Name extends Api> = {
  [Category in keyof Categories]: Categories[Category]['apis'] extends Record<Name, { requestSchema: infer Schema }>
    ? Schema
    : never
}[keyof Categories]

/** Each returns the reply's `data`, or throws a `Refusal`. */
export type Handlers = {
  [Name in Api]?: (params: z.output<SchemaOf<Name>>, qq: Account) => unknown
}

/** A failed reply in the making. Without a retcode it is a bare HTTP 500. */
export class Refusal extends Error {
  readonly retcode: number | undefined

  constructor(retcode: number | undefined, wording: string) {
    super(wording)
    this.retcode = retcode
  }
}

/** One logged-in account as a handler sees it: the world, and the implementation to answer as. */
export class Account {
  readonly world: World
  readonly cause: Changes
  readonly dialect: KnownDialect
  readonly selfId: number

  constructor(world: World, cause: Changes, dialect: KnownDialect) {
    this.world = world
    this.cause = cause
    this.dialect = dialect
    this.selfId = world.self.userId
  }

  is(...names: string[]): boolean {
    return names.includes(this.dialect.name)
  }

  /** QQ said no. */
  refuse(wording: string): never {
    throw new Refusal(-500, wording)
  }

  missing(wording: string): never {
    throw new Refusal(-404, wording)
  }

  deny(): never {
    throw new Refusal(this.is('napuketto') ? -405 : -500, 'no permission')
  }

  /** An exception inside the implementation. */
  crash(wording: string): never {
    if (this.is('llbot')) throw new Refusal(500, `Internal error: ${wording}`)
    throw new Refusal(this.is('lagrange') ? undefined : -500, wording)
  }

  group(id: number): Group {
    return this.world.group(id) ?? (this.is('llbot') ? this.crash('no such group') : this.missing('Group not found'))
  }

  /** A group in which the bot is an admin or the owner. */
  managedGroup(id: number): Group {
    const group = this.group(id)
    return this.world.botOutranks(group) ? group : this.deny()
  }

  member(groupId: number, userId: number): Member {
    return this.group(groupId).members.get(userId) ?? this.missing('Member not found')
  }

  person(userId: number): Person {
    return this.world.people.get(userId) ?? this.missing('User not found')
  }
}
