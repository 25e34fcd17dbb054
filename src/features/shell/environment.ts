import { configFile } from '../../core/config-file.ts'
import type { Scope } from '../../core/scope.ts'
import { maskSecrets, secretMasker } from '../../core/secrets.ts'

const SECRET_NAME =
  /key|token|secret|pass|(?<!^|^old)pwd|credential|auth(?!or_)|cookie|sessdata|session_?id|private|webhook|dsn/i
const PASSWORD_IN_URL = /:\/\/[^/\s]*:[^/\s]*@/

export interface Environment {
  open: Record<string, string>
  secret: Record<string, string>
  /** Hides the configuration's secrets and the secret variables' values. */
  mask(text: string): string
}

/** This process's variables. One is secret if the config reads it, or if its name or its value looks it. */
export function sortEnvironment(scope: Scope): Environment {
  const configured = scope.use(configFile).variables
  const [open, secret]: [Record<string, string>, Record<string, string>] = [{}, {}]
  for (const [name, value = ''] of Object.entries(process.env)) {
    const isRead = configured.includes(name) && !/^(?:PATH|HOME|USERPROFILE|APPDATA|TEMP|TMPDIR)$/i.test(name)
    const isSecret = isRead || SECRET_NAME.test(name) || PASSWORD_IN_URL.test(value) || maskSecrets(value) !== value
    ;(isSecret ? secret : open)[name] = value
  }
  const maskVariables = secretMasker(Object.values(secret))
  return { open, secret, mask: (text) => maskSecrets(maskVariables(text)) }
}
