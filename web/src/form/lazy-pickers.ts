import { lazy } from 'react'

// Drop-down lists weigh 40 KB, which the first page cannot spare.

const load = (name: 'ChoiceField' | 'ListField' | 'PeopleField' | 'PersonaField') =>
  lazy(async () => ({ default: (await import('./pickers.tsx'))[name] }))

export const ChoiceField = load('ChoiceField')
export const ListField = load('ListField')
export const PeopleField = load('PeopleField')
export const PersonaField = load('PersonaField')
export const PersonInput = lazy(async () => ({ default: (await import('./finders.tsx')).PersonInput }))
