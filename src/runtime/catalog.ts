import type { JsonSchema } from '../core/json-schema.ts'
import type { Category } from './categories.ts'
import { isAtLeast, type Role } from './roles.ts'
import type { Effect, Needs, Trait } from './traits.ts'

/** One name of a tool, with the parameters that go with that name. */
export interface ToolForm {
  name: string
  category: Category
  description: string
  schema: JsonSchema
  /** Parameters that a chat fills in, and that are required without one. */
  chatDefaults: string[]
  /** The most characters or entries of a parameter, which `schema` leaves out. Signatures show them. */
  longest?: Record<string, number>
}

/** Everything about a tool except its code. */
export interface ToolEntry {
  name: string
  source: 'builtin' | 'custom' | 'external'
  /** For a built-in tool, its file: `moderation/punish`. */
  module?: string
  /** For search only; they cost the model nothing. */
  keywords: string[]
  effect: Effect
  role: Role
  traits: Trait[]
  needs: Needs
  /** Its definition has a `quota`. */
  hasQuota?: true
  alternative?: string
  /** The known implementations that lack what it needs, such as `onebot/napcat`. */
  unsupportedOn: string[]
  /** Most of the known implementations do. */
  isRarelySupported?: boolean
  /** In chat, the tool exists only in these groups and in an owner's private chat. */
  groups?: number[]
  /** The tool's own name comes first. */
  forms: [ToolForm, ...ToolForm[]]
}

/** A tool, as reached by one of its names. */
export interface NamedTool {
  entry: ToolEntry
  form: ToolForm
}

export const hasTrait = (entry: ToolEntry, trait: Trait): boolean => entry.traits.includes(trait)

/** A built-in tool that by its nature reaches beyond any one group. */
export const isAccountWide = ({ source, role }: ToolEntry): boolean => source === 'builtin' && isAtLeast(role, 'admin')

export const namesOf = (entry: ToolEntry): string[] => entry.forms.map(({ name }) => name)

/** An alias may sit in another category than its tool. What is said of either holds for it. */
export const categoriesOf = ({ entry, form }: NamedTool): Category[] => [form.category, entry.forms[0].category]

/** The schema as a caller sees it: outside a chat there is nothing to default to. */
export function schemaFor({ schema, chatDefaults }: ToolForm, inChat: boolean): JsonSchema {
  return inChat || chatDefaults.length === 0
    ? schema
    : { ...schema, required: [...chatDefaults, ...(schema.required ?? [])] }
}
