import { expect, test } from 'vitest'
import { speaker } from '../support/app.ts'
import { catalog } from '../support/catalog.ts'
import { argumentsFor, furnishedHost, sweptTools } from '../support/sweep.ts'

/** They only pass a call on, and that call is asked about. */
const DISPATCHERS = ['call_tool', 'run_script', 'invoke_custom_tool']

const canBeConfirmed = ({ name, effect, traits }) =>
  !DISPATCHERS.includes(name) && (effect !== 'read' || traits.includes('fetches url') || traits.includes('sends query'))

test('every tool that can be confirmed has a summary', async () => {
  const entries = catalog.entries.filter(canBeConfirmed)
  const definitions = await Promise.all(entries.map((entry) => catalog.load(entry)))
  expect(definitions.filter(({ summary }) => !summary).map(({ name }) => name)).toEqual([])
})

test('a question is a short Chinese sentence, with no JSON and no tool’s name', async () => {
  const { call, fixtures } = await furnishedHost('napcat')
  const questions: string[] = []
  for (const tool of sweptTools.filter(({ entry, form }) => canBeConfirmed(entry) && form.name === entry.name)) {
    const caller = speaker(20001, { answer: false })
    caller.turn.privacy.markPrivate()
    await call(tool.form.name, argumentsFor(tool, fixtures)[0], caller)
    questions.push(...caller.turn.questions)
  }
  expect(questions.length).toBeGreaterThan(70)
  const ourWords = (question) => question.replace(/“.*?”/g, '')
  const isNatural = (question) =>
    /^要[^\n]+吗？/.test(question) && question.length < 300 && !/[{}[\]"_]|undefined|null|NaN/.test(ourWords(question))
  expect(questions.filter((question) => !isNatural(question))).toEqual([])
})
