import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { testPanel } from '../../../test/panel/support.ts'
import { MODEL_KEY } from '../../../test/support/model-server.ts'

test('a tool file is not overwritten when it is newer, or when it was shown with a secret hidden', async () => {
  const tool = (name, rest = '') => `export default { name: '${name}', description: '测试', handler: () => 1 }\n${rest}`
  const { api, home } = await testPanel({
    files: { 'data/tools/a.js': tool('a'), 'data/tools/b.js': tool('b', `// ${MODEL_KEY}`) },
  })
  const { source, revision } = await api.get('/custom-tools/source', { file: 'a.js' })
  appendFileSync(join(home, 'data/tools/a.js'), '// newer')
  await expect(api.put('/custom-tools/source', { file: 'a.js', source, revision })).rejects.toThrow('被改过')
  await expect(api.put('/custom-tools/source', { file: 'a.js', source })).rejects.toThrow('被改过')
  await expect(api.get('/custom-tools/source', { file: '../../config.yaml' })).rejects.toThrow('不能作为工具文件名')
  const namesake = { file: 'c.js', source: tool('mute_member'), asksFirst: true }
  expect(await api.put('/custom-tools/source', namesake)).toEqual({ wouldReplace: ['mute_member'] })
  await expect(api.get('/custom-tools/source', { file: 'c.js' })).rejects.toThrow('没有叫')

  const { isEditable, ...hidden } = await api.get('/custom-tools/source', { file: 'b.js' })
  expect([isEditable, hidden.source]).toEqual([false, tool('b', '// ***')])
  await expect(api.put('/custom-tools/source', { file: 'b.js', ...hidden })).rejects.toThrow('被隐去的密钥')
})
