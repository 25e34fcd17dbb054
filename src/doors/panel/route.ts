import { type Route, type RouteContext, routeWith } from '../../runtime/panel/route.ts'
import type { PanelHost } from './host.ts'

export { PANEL_OWNER } from '../../runtime/panel/route.ts'

export interface PanelContext extends RouteContext {
  host: PanelHost
}

export type PanelRoute = Route<unknown, unknown, PanelContext>

/** The panel's own routes also reach the host and its accounts. */
export const route = routeWith<PanelContext>()
