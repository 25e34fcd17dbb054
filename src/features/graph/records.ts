import type { Source } from '../../core/provenance.ts'
import type { Place } from '../../runtime/place.ts'

export const ENTITY_TYPES = ['person', 'thing', 'place', 'concept', 'event'] as const

export type Properties = Record<string, unknown>

interface Versioned extends Place {
  id: number
  type: string
  /** As JSON. */
  properties: string
  version: number
  updated: number
  deleted: number
}

export interface Entity extends Versioned {
  name: string
}

/** While either end is deleted the relation is hidden, and it returns when that end is rolled back. */
export interface Relation extends Versioned {
  source: number
  target: number
}

export interface Link extends Pick<Relation, 'id' | 'source' | 'target' | 'type' | 'properties' | 'user_id'> {
  source_name: string
  target_name: string
}

export interface Version {
  version: number
  action: 'create' | 'update' | 'delete' | 'rollback'
  state: { name?: string; type: string; properties: Properties }
  author: number
  time: number
}

export const graphSource = (record: Entity | Relation | Link): Source => `graph:${publicId(record)}`

export const isEntity = (record: Entity | Relation | Link): record is Entity => 'name' in record

/** `e12` or `r7`: an id that cannot be taken for the other kind. */
export const publicId = (record: Entity | Relation | Link): string => `${isEntity(record) ? 'e' : 'r'}${record.id}`
