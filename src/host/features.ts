import { ConfigSchema } from '../core/config-schema.ts'
import type { Scope } from '../core/scope.ts'
import chat from '../doors/chat/feature.ts'
import mcp from '../doors/mcp/feature.ts'
import panel from '../doors/panel/feature.ts'
import customTools from '../extensions/custom/feature.ts'
import upstream from '../extensions/upstream/feature.ts'
import alerts from '../features/alerts/feature.ts'
import attention from '../features/attention/feature.ts'
import binding from '../features/binding/feature.ts'
import calendar from '../features/calendar/feature.ts'
import documents from '../features/documents/feature.ts'
import drawing from '../features/drawing/feature.ts'
import graph from '../features/graph/feature.ts'
import groupNote from '../features/group-note/feature.ts'
import lookups from '../features/lookups/feature.ts'
import memory from '../features/memory/feature.ts'
import personas from '../features/personas/feature.ts'
import reminders from '../features/reminders/feature.ts'
import rules from '../features/rules/feature.ts'
import signUps from '../features/sign-ups/feature.ts'
import skills from '../features/skills/feature.ts'
import stickers from '../features/stickers/feature.ts'
import tasks from '../features/tasks/feature.ts'
import turns from '../features/turns/feature.ts'
import web from '../features/web/feature.ts'
import type { Phases } from '../runtime/feature.ts'
import * as foundation from './foundation.ts'

/**
 * Every folder that has a `feature.ts`. The order is only that of display: in the settings, in `baibao doctor` and in
 * a turn's notes. What must start first says so by its phase.
 */
export const FEATURES = [
  foundation.core,
  foundation.qq,
  foundation.models,
  chat,
  attention,
  personas,
  groupNote,
  foundation.history,
  foundation.provenance,
  reminders,
  rules,
  signUps,
  calendar,
  tasks,
  panel,
  mcp,
  foundation.policy,
  foundation.toolSearch,
  customTools,
  upstream,
  web,
  lookups,
  foundation.network,
  foundation.media,
  drawing,
  memory,
  graph,
  skills,
  documents,
  stickers,
  turns,
  foundation.audit,
  alerts,
  binding,
] as const

export const configSchema = new ConfigSchema(
  FEATURES.flatMap(({ settings }) => (typeof settings === 'function' ? settings(FEATURES) : (settings ?? []))),
)

export async function startFeatures(scope: Scope, ...phases: (keyof Phases)[]): Promise<void> {
  for (const phase of phases) for (const { start } of FEATURES) await start?.[phase]?.(scope)
}
