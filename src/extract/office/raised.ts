const PLAIN = '0123456789+-=()n'
const FORMS = { superscript: '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ', subscript: '₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙ' }

/** Raised or lowered text, written so that 10³ cannot be read as 103. */
export function shifted(text: string, position: string | undefined): string {
  if ((position !== 'superscript' && position !== 'subscript') || !/[\p{L}\p{N}+-]/u.test(text)) return text
  const forms = [...text].map((character) => FORMS[position][PLAIN.indexOf(character)])
  return forms.every(Boolean) ? forms.join('') : `${position === 'superscript' ? '^' : '_'}(${text})`
}
