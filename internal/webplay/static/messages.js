// The types of what the server sends, which are those of view.go. No page loads this file.

/**
 * @typedef {{do: string} & Record<string, unknown>} Request
 *
 * @typedef {object} Button
 * @property {string} label
 * @property {Request} send
 * @property {"main" | "current" | "off"} [look]
 *
 * @typedef {object} Picture
 * @property {string} board Its rows, with a letter for each kind of tile
 * @property {string} [groups] A character for each square: the same within a group that can be cleared, and else "."
 * @property {Record<string, number[] | null>} [marks]
 * @property {number} [via] A square of the group that came or went since the last picture
 *
 * @typedef {object} Stage
 * @property {string} title
 * @property {Picture} picture
 * @property {number} cleared
 * @property {number} squares
 * @property {string} [caption]
 * @property {Button[]} [buttons]
 * @property {Button[]} [sizes]
 * @property {string[]} [list] The head of the undo list
 * @property {{game: string, events: number}} [seen] Only if it can be played on
 *
 * @typedef {object} Row
 * @property {string} label
 * @property {string} [rank]
 * @property {string} [note]
 * @property {number} value
 * @property {number} of
 * @property {boolean} [own]
 *
 * @typedef {object} Card
 * @property {string} kind
 * @property {string} [eyebrow]
 * @property {string} [title]
 * @property {{won: number, of: number}} [stars]
 * @property {{label: string, at: number}} [clock]
 * @property {string[]} [lines]
 * @property {string[]} [names]
 * @property {Row[]} [rows]
 * @property {string[]} [after]
 * @property {string} [pass] A link or a result, to pass on
 * @property {string} [qr]
 * @property {Button[]} [buttons]
 *
 * @typedef {{cards?: Card[], slides?: Stage[], first?: number}} Screen
 * @typedef {{name: string, guest: boolean, newcomer: boolean, hasCode: boolean, hasPassword: boolean, shared: boolean}} Me
 * @typedef {{tab: string, scores: string, back: string, working: boolean}} Place
 * @typedef {{text: string, error?: boolean, button?: Button}} Note
 * @typedef {{text: string, then: "retry" | "wait" | "forget" | "sign in"}} End
 *
 * @typedef {object} View Each part is sent only when it changes
 * @property {Me} [me]
 * @property {Place} [place]
 * @property {Stage | null} [game]
 * @property {Pick<Stage, "buttons" | "sizes">} [controls] Those of the game
 * @property {Card | null} [rivals]
 * @property {Card | null} [result]
 * @property {Screen | null} [screen]
 * @property {string | null} [question]
 *
 * @typedef {View & {answered?: boolean, notes?: Note[], code?: string, now?: number, end?: End}} Message
 */

export {};
