import { fileURLToPath } from 'node:url'
import type { Hono } from 'hono'
import { built } from '../core/built.ts'
import type { Scope } from '../core/scope.ts'
import { panelApp } from '../doors/panel/app.ts'
import { personaRestriction } from '../features/personas/restriction.ts'
import type { Accounts } from './accounts.ts'
import { openStage } from './playground.ts'

export function openPanel(root: Scope, accounts: Accounts): Hono {
  return panelApp({
    root,
    accounts,
    assetsFolder: fileURLToPath(built('panel')),
    openStage: (likeGroup) => openStage(root, likeGroup),
    restrictionIn: personaRestriction,
  })
}
