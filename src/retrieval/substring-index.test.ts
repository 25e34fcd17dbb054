import fc from 'fast-check'
import { expect, test } from 'vitest'
import { testScope } from '../../test/support/scope.ts'
import { defineTables } from '../store/database.ts'
import { FULL_TEXT_OPTIONS, indexed, matchAll, matchAny, tag } from './substring-index.ts'
import { fold, keywordsOf } from './tokens.ts'

const notes = defineTables('notes', [`CREATE VIRTUAL TABLE notes USING fts5 (tokens, ${FULL_TEXT_OPTIONS})`])

function index() {
  const db = testScope().use(notes)
  return (texts, match) => {
    db.run('DELETE FROM notes')
    for (const [id, text] of texts.entries())
      db.run('INSERT INTO notes (rowid, tokens) VALUES (?, ?)', id, `${tag('n', id)} ${indexed(text)}`)
    return db.all('SELECT rowid FROM notes(?) ORDER BY rank', match).map(({ rowid }) => texts[rowid])
  }
}

test('finds exactly the texts that contain every term, whatever characters they hold', () => {
  const search = index()
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(...'火锅𠮷😀aAａn1_"*+-(，。 \n\0\u200b'), maxLength })
  const agreesWithScan = (texts, query) => {
    const terms = keywordsOf(query)
    fc.pre(terms.length > 0)
    const expected = texts.filter((each) => terms.every((term) => fold(each).includes(term)))
    expect(search(texts, matchAll(query)).sort()).toEqual(expected.sort())
  }
  fc.assert(fc.property(fc.array(text(30), { minLength: 8, maxLength: 12 }), text(4), agreesWithScan), { numRuns: 300 })
})

test('no text can pose as a tag', () => {
  expect(index()(['甲', '_n0 _n0'], matchAll('', [tag('n', 0)]))).toEqual(['甲'])
})

test('ranks by the words shared with a sentence', () => {
  const texts = ['小明对花生过敏', '小红喜欢 Python', '花生酱很好吃', '周一开会']
  expect(index()(texts, matchAny('谁对花生过敏？'))).toEqual(['小明对花生过敏', '花生酱很好吃'])
  expect(index()(texts, matchAny('会写PYTHON的人'))).toEqual(['小红喜欢 Python'])
})
