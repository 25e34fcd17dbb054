import { checkMcp } from '../../doors/mcp/doctor.ts'
import { checkCustomTools, checkServices } from '../../extensions/upstream/doctor.ts'
import { checkWritings } from '../../features/documents/doctor.ts'
import { checkPersonas } from '../../features/personas/doctor.ts'
import { checkSandbox } from '../../features/tasks/doctor.ts'
import type { Check } from '../../runtime/finding.ts'
import { checkConfig } from './config.ts'
import { checkMedia } from './media.ts'
import { checkModels } from './models.ts'
import { checkNetwork } from './network.ts'
import { checkOneBot } from './onebot.ts'

/** In the order that they are reported. */
export const CHECKS: Check[] = [
  checkConfig,
  checkPersonas,
  checkWritings,
  checkOneBot,
  checkMcp,
  checkModels,
  checkNetwork,
  checkMedia,
  checkSandbox,
  checkCustomTools,
  checkServices,
]
