import { join } from 'node:path'

// Paths are relative to the home and use `/`, as they do inside an archive.

export const MANIFEST = 'baibao-backup.json'
export const CONFIG = 'config.yaml'
export const DATABASES = ['data/baibao.db', 'data/simulator/baibao.db']

/** Raised when a release changes what an archive holds, so that older releases refuse it. */
export const ARCHIVE_FORMAT = 1

const HOUSEKEEPING = /^data\/(host\.(json|lock|lock-journal)|backups)(\/|$)/i
const DISPOSABLE = /^data\/(playground|(simulator\/)?(cache|baibao\.db-(wal|shm|journal)))(\/|$)/i

/** The lock, the host's address and `data/backups` stay where they are through a restore. */
export const staysInPlace = (path: string): boolean => HOUSEKEEPING.test(path)

export const belongsInBackup = (path: string): boolean =>
  (path === CONFIG || /^data(\/|$)/.test(path)) && !staysInPlace(path) && !DISPOSABLE.test(path)

/** Holds work in progress and what restores have replaced. It is within `data/`, so that moving files there is a rename. */
export const backupsFolder = (home: string): string => join(home, 'data', 'backups')

/** The present moment in UTC, fit for a file name: `20270101T020000Z`. */
export const timeStamp = (): string => new Date().toISOString().replace(/[-:]|\.\d+/g, '')
