import { expect, test } from 'vitest'
import { spokenText } from './repair.ts'

test.each([
  '<tool_use>{"name":"say"}</tool_use></think>今天晴。',
  '今天晴。</think>\n<tool_use name="x">\n{}\n</tool_use>',
  '<think>想一想</think>\n今天晴。',
  '<think>他问 <think> 是什么</think>今天晴。',
  '今天晴。\n<think>\n还要说',
  '他问 <think> 是什么</think>\n\n今天晴。',
  '用户在问天气</think>今天晴。',
  '今天晴。<tool_call>{"name":"cut off',
  '今天晴。<｜DSML｜function_calls><｜DSML｜invoke name="a"></｜DSML｜invoke></｜DSML｜function_calls>',
  '<|tool_calls_section_begin|>x<|tool_calls_section_end|>今天晴。<|im_end|>',
])('keeps only the sentence in %j', (raw) => {
  expect(spokenText(raw)).toBe('今天晴。')
})

test.each([
  '用 `<think>` 和 `</think>` 包起来',
  '```xml\n<invoke>a</invoke>\n```',
  '1 < 2，<b>粗</b>',
  'R1 会先输出 <think> 标签，再回答',
  '推理放在<think>和</think>之间，之后是回答',
  '推理以 </think> 结束',
  '<think> 是 R1 的标签',
  'Qwen 用 <tool_call> 标签调用工具，以 </tool_call> 收尾',
  '每轮以 <|im_end|> 结束',
  'It prints <thinking> first, then <invoke> tags.',
])('leaves %j alone', (raw) => expect(spokenText(raw)).toBe(raw))
