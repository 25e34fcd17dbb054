import { auditSettings } from '../audit/settings.ts'
import { conversationSettings } from '../conversation/settings.ts'
import { ConfigSchema } from '../core/config-schema.ts'
import { coreSettings } from '../core/settings.ts'
import { mcpSettings } from '../doors/mcp/settings.ts'
import { panelSettings } from '../doors/panel/settings.ts'
import { customToolSettings } from '../extensions/custom/settings.ts'
import { upstreamSettings } from '../extensions/upstream/settings.ts'
import { alertSettings } from '../features/alerts/settings.ts'
import { imagingSettings } from '../features/drawing/settings.ts'
import { serviceSettings } from '../features/lookups/settings.ts'
import { memorySettings } from '../features/memory/settings.ts'
import { personaSettings } from '../features/personas/settings.ts'
import { scheduleSettings } from '../features/reminders/settings.ts'
import { taskSettings } from '../features/tasks/settings.ts'
import { WEB_PRESETS, webSettings } from '../features/web/settings.ts'
import { historySettings } from '../history/settings.ts'
import { modelSettingsWith } from '../llm/settings.ts'
import { mediaSettings } from '../media/settings.ts'
import { networkSettings } from '../net/settings.ts'
import { onebotSettings } from '../qq/onebot/settings.ts'
import { policySettings } from '../runtime/settings.ts'

/** Every feature's settings, in the order of the reference page. */
export const configSchema = new ConfigSchema([
  coreSettings,
  onebotSettings,
  modelSettingsWith(WEB_PRESETS),
  conversationSettings,
  personaSettings,
  historySettings,
  scheduleSettings,
  taskSettings,
  panelSettings,
  mcpSettings,
  policySettings,
  customToolSettings,
  upstreamSettings,
  webSettings,
  serviceSettings,
  networkSettings,
  mediaSettings,
  imagingSettings,
  memorySettings,
  auditSettings,
  alertSettings,
])
