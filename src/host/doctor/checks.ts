import { checkConfig } from './config.ts'
import { checkCustomTools, checkServices } from './extensions.ts'
import type { Check } from './finding.ts'
import { checkMcp } from './mcp.ts'
import { checkMedia } from './media.ts'
import { checkModels } from './models.ts'
import { checkNetwork } from './network.ts'
import { checkOneBot } from './onebot.ts'
import { checkPersonas } from './personas.ts'
import { checkSandbox } from './sandbox.ts'
import { checkWritings } from './writings.ts'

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
