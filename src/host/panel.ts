import { fileURLToPath } from 'node:url'
import type { Hono } from 'hono'
import { built } from '../core/built.ts'
import type { Scope } from '../core/scope.ts'
import { panelApp } from '../doors/panel/app.ts'
import type { PanelRoute } from '../doors/panel/route.ts'
import type { Feature } from '../runtime/feature.ts'
import type { Accounts } from './accounts.ts'
import { evalRoutes } from './eval/routes.ts'
import { FEATURES } from './features.ts'
import { openStage } from './playground.ts'

type RoutesOf<List> = List extends readonly [Feature<infer First>, ...infer Rest] ? First & RoutesOf<Rest> : unknown

/** Every operation, by method and path under `/api`. The front end's client is typed by this. */
export type Routes = RoutesOf<typeof FEATURES> & typeof evalRoutes

export async function loadRoutes(): Promise<Record<string, PanelRoute>> {
  return Object.assign({}, evalRoutes, ...(await Promise.all(FEATURES.map(({ routes }) => routes?.()))))
}

export async function openPanel(root: Scope, accounts: Accounts, port: number): Promise<Hono> {
  const assetsFolder = fileURLToPath(built('panel'))
  return panelApp(
    { root, accounts, port, assetsFolder, openStage: (staging) => openStage(root, staging) },
    await loadRoutes(),
  )
}
