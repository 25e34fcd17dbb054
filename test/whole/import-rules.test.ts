import { expect, test } from 'vitest'
import { violationsOf } from '../../scripts/import-rules.ts'

const LAYERS = [['doors'], ['features'], ['qq'], ['net', 'store'], ['core']]

test.each([
  [{ 'doors/a/x.ts': ['features/a/x.ts', 'doors/a/y.ts'], 'features/a/x.ts': ['features/b/x.ts', 'core/x.ts'] }, []],
  [{ 'core/x.ts': ['net/x.ts'] }, ['core/x.ts imports net/x.ts, which is not below it']],
  [{ 'store/x.ts': ['net/x.ts'] }, ['store/x.ts imports net/x.ts, which is not below it']],
  [{ 'stray/x.ts': [] }, ['stray/x.ts belongs to no layer']],
  [{ 'doors/a/x.ts': ['doors/b/x.ts'] }, ['doors/a/x.ts imports doors/b/x.ts, which is in another door']],
  [{ 'core/x.ts': ['core/y.ts'], 'core/y.ts': ['core/x.ts'] }, ['circle: core/x.ts → core/y.ts → core/x.ts']],
  [
    { 'features/a/x.ts': ['features/b/x.ts'], 'features/b/y.ts': ['features/a/y.ts'] },
    ['circle: features/a → features/b → features/a'],
  ],
  [
    {
      'qq/onebot/protocol.ts': [],
      'qq/protocols.ts': ['qq/onebot/protocol.ts'],
      'features/raw-onebot/x.ts': ['qq/onebot/x.ts'],
      'features/a/x.ts': ['qq/x.ts', 'qq/onebot/x.ts'],
    },
    ['features/a/x.ts imports qq/onebot/x.ts, which is in a back end'],
  ],
])('lint judges the imports %j', (imports, violations) => {
  expect(violationsOf(new Map(Object.entries(imports)), LAYERS)).toEqual(violations)
})
