import { type ConfigFile, configFile } from '../core/config-file.ts'
import { Failure } from '../core/failure.ts'
import type { Scope } from '../core/scope.ts'
import { deployment } from './policy.ts'

/** The config file, for an account that may change it. Anyone can play the owner in the simulator, so its account may not. */
export function editableConfig(account: Scope): ConfigFile {
  if (account.use(deployment).simulated) throw new Failure('unsupported', '模拟器里的账号不能改设置')
  return account.use(configFile)
}
