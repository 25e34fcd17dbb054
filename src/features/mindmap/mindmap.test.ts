import sharp from 'sharp'
import { expect, test } from 'vitest'
import { speaker, testApp } from '../../../test/support/app.ts'
import { modelServer } from '../../../test/support/model-server.ts'
import { parseOutline } from './outline.ts'

const OUTLINE = '# Tea\n- Green <b> & "x"\n  - Longjing\n- Black'

test('draws an outline without a model, within the size asked for', async () => {
  const { run, text } = await testApp()
  const { bytes } = await run('ai_mindmap', { prompt: OUTLINE, width: 400 })
  expect((await sharp(bytes).metadata()).width).toBe(400)
  expect(await text('ai_mindmap', { prompt: '茶' })).toMatch(/^\[失败:unsupported\].*大纲/s)
  expect(await text('ai_mindmap', { prompt: '- a\n'.repeat(200) })).toMatch(/^\[失败:limit\]/)
})

test('asks the chat model to outline a topic', async () => {
  const model = await modelServer()
  model.script(`好的：\n\`\`\`markdown\n${OUTLINE}\n\`\`\``, '我不会')
  const { run, text, sim } = await testApp({ config: { models: model.settings() } })
  expect(await run('ai_mindmap', { prompt: '茶' }, speaker(20004))).toMatchObject({
    sent: 'Tea',
    branches: ['Green <b> & "x"', 'Black'],
  })
  const [{ data }] = sim.received('send_group_msg')[0].message
  expect((await sharp(Buffer.from(data.file.replace('base64://', ''), 'base64')).metadata()).format).toBe('png')
  expect(await text('ai_mindmap', { prompt: '茶' }, speaker(20004))).toMatch(/^\[失败:service\]/)
})

test.each([
  '# 茶\n## 绿茶\n### 龙井\n## 红茶',
  '#茶\r\n1. **绿茶**\r\n\t* 龙井\r\n2、红茶',
  '- 茶\n    - 绿茶\n        - 龙井\n    - 红茶',
  '# 茶\n• 绿茶\n\u3000• 龙井\n• 红茶',
])('reads %j', (markdown) => {
  const leaf = (label, ...children) => ({ label, children })
  expect(parseOutline(markdown)).toEqual(leaf('茶', leaf('绿茶', leaf('龙井')), leaf('红茶')))
})
