import { onTestFinished } from 'vitest'
import { Config, configuration } from '../../src/core/config.ts'
import { folders, foldersOf } from '../../src/core/home.ts'
import { createLogger, logger } from '../../src/core/log.ts'
import { Scope } from '../../src/core/scope.ts'
import type { Files } from './temporary.ts'
import { temporaryFolder } from './temporary.ts'

/** A scope over a fresh home, for testing a service without the application around it. */
export function testScope(values = {}, files: Files = {}) {
  const scope = new Scope()
  const logged: string[] = []
  scope.provide(folders, foldersOf(temporaryFolder(files)))
  scope.provide(configuration, new Config(values))
  scope.provide(
    logger,
    createLogger((line) => logged.push(line), 'debug'),
  )
  onTestFinished(() => scope.close())
  return Object.assign(scope, { logged })
}
