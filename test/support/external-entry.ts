import type { ToolEntry } from '../../src/runtime/catalog.ts'
import type { Effect } from '../../src/runtime/traits.ts'

/** The catalog entry of an external service's tool, which has no keywords. */
export const externalEntry = (name: string, description: string, effect: Effect = 'read'): ToolEntry => ({
  name,
  source: 'external',
  keywords: [],
  effect,
  role: 'owner',
  traits: [],
  needs: {},
  unsupportedOn: [],
  forms: [{ name, category: 'external', description, schema: {}, chatDefaults: [] }],
})
