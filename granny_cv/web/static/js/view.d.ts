// Written by `python -m scripts.make_view_types`.

export interface AnswerView {
  label: string;
  name: string;
  key: string | null;
  offered: boolean;
  guessed: boolean;
}

export interface Area {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export interface BuzzerPlayer {
  name: string;
  mascot: string;
  rolls: boolean;
}

export interface BuzzerState {
  run: string;
  version: number;
  language: string;
  isOn: boolean;
  players: Array<BuzzerPlayer>;
  buzzes: Array<Placing>;
  reply: ReplyView;
}

export interface CallView {
  call: string;
  text: string;
  recorded: boolean;
}

export interface CameraState {
  run: string;
  version: number;
  language: string;
  isChosen: boolean;
  advice: Array<string> | null;
}

export interface CameraView {
  status: "live" | "off" | "opening" | "trouble";
  name: string | null;
  pushed: string | null;
  advice: Array<string> | null;
  demo: boolean;
  paused: boolean;
  ended: boolean;
}

export interface DeviceView {
  id: string;
  role: "buzzer" | "camera" | "page" | "script";
  kind: string;
  pairedAt: number;
}

export interface DraftView {
  faces: Array<FaceSetting>;
  tokens: Array<SampleView>;
  edges: Array<SampleView>;
  setIsEdited: boolean;
  setIsNew: boolean;
  hasEarlierSet: boolean;
  calls: Array<CallView>;
  buzzerKeys: string;
  evening: EveningView;
}

export interface DrawnRoll {
  photo: string | null;
  width: number;
  height: number;
  pieces: Array<PieceView>;
}

export interface EveningView {
  read: number;
  asked: number;
  corrected: number;
}

export interface FaceSetting {
  label: string;
  name: string;
  halves: number | null;
  samples: Array<SampleView>;
}

export interface FaceView {
  label: string;
  name: string;
  worth: string | null;
  most: number | null;
}

export interface GameView {
  players: Array<PlayerView>;
  keeper: number;
  basket: number;
  basketPile: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  basketRoom: number;
  goal: number;
  orchard: number;
  takeTurns: boolean;
  penalty: boolean;
  canUndo: boolean;
  winners: Array<number>;
  ending: string;
  leftOut: number;
  showsRecap: boolean;
  lastRoll: string | null;
  hasRolled: boolean;
}

export interface JoinView {
  language: string;
  encryptedOrigin: string;
}

export interface KeypadView {
  most: number;
  half: boolean;
  minus: boolean;
  grannyApples: boolean;
}

export interface Line {
  text: string;
  pieces: Array<number>;
  running: number;
  before: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  row: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  kept: number;
  gained: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  lost: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  joins: boolean;
  prey: string | null;
  hunter: string | null;
}

export interface MendingView {
  shot: Shot;
  pieces: Array<Ring>;
}

export interface Named {
  label: string;
  name: string;
}

export interface NewGameView {
  seats: number;
  cannotRace: Array<number>;
  longestName: number;
  goal: number;
  mostGoal: number;
  headStarts: Array<number>;
  leads: Array<number>;
}

export interface NudgeView {
  photo: string | null;
  width: number;
  height: number;
  call: number | "granny-apples" | null;
  before: Ring | null;
  after: Ring | null;
}

export interface Outlined {
  x: number;
  y: number;
  radius: number;
  outline: Array<[number, number]>;
}

export interface PageState {
  language: string;
  settings: SettingsView;
  draft: DraftView | null;
  faces: Array<FaceView>;
  pieceCount: number;
  camera: CameraView;
  setUp: SetUpView | null;
  rolls: Array<RollView>;
  onShow: string | null;
  picked: boolean;
  game: GameView | null;
  prompt: PromptView | null;
  keypad: KeypadView;
  newGame: NewGameView;
  gameRevision: number;
  endedGame: boolean;
  swap: Array<string> | null;
  voice: VoiceView;
  spoken: SpokenView;
  reply: ReplyView;
  waiting: boolean;
  restedAt: number | null;
  players: Players;
  mascots: Array<string>;
  warnings: Array<WarningView>;
  run: string;
  version: number;
  largestPhoto: number;
  largestSet: number;
  onPhone: boolean;
  phones: PhonesView;
}

export interface PhoneState {
  run: string;
  version: number;
  language: string;
}

export interface PhonesView {
  isOn: boolean;
  origin: string | null;
  links: Record<string, string>;
  otherAddresses: Array<string>;
  devices: Array<DeviceView>;
}

export interface PieceView {
  x: number;
  y: number;
  radius: number;
  outline: Array<[number, number]>;
  label: string | null;
  name: string | null;
  worth: string | null;
  trouble: boolean;
}

export interface Placing {
  player: number;
  behind: number;
  is_first: boolean;
}

export interface PlayerView {
  name: string;
  apples: number;
  pile: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  change: number;
  working: string;
  mascot: string;
  buzzerKey: string | null;
  lead: number;
  recap: Recap;
}

export interface Players {
  known: Record<string, Seat>;
  last_game: Array<string>;
}

export interface PracticeAnswer {
  language: string;
  outcome: "asked" | "right" | "wrong";
  guess: number | "granny-apples" | null;
  text: string;
  sum: PracticeSum;
  worths: Record<string, string>;
  lines: Array<Line>;
}

export interface PracticeQuestion {
  language: string;
  text: string;
  roll: DrawnRoll;
  keypad: KeypadView;
  faces: Array<FaceView>;
  pieceCount: number;
  setSize: number;
}

export interface PracticeSheet {
  language: string;
  faces: Array<FaceView>;
  rules: Array<string>;
  rolls: Array<SheetRoll>;
}

export interface PracticeSum {
  call: number | "granny-apples";
  row: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  basket: number;
  message: string;
}

export interface PromptView {
  kind: "changed" | "last-round" | "new-roll" | "paid" | "piece" | "recap" | "said" | "turn" | "who";
  id: string;
  roll: string | null;
  players: Array<number>;
  text: string | null;
  yesKey: string;
  noKey: string;
}

export interface QuestionView {
  piece: Outlined;
  text: string;
  number: number;
  of: number;
  answers: Array<AnswerView>;
}

export interface Recap {
  right: number;
  wrong: number;
  best: number;
}

export interface ReplyView {
  text: string;
  count: number;
}

export interface ReportFile {
  name: string;
  size: number;
  url: string;
}

export interface ReportView {
  files: Array<ReportFile>;
  zip: string;
}

export interface Ring {
  x: number;
  y: number;
  radius: number;
}

export interface RollView {
  photo: string | null;
  width: number;
  height: number;
  id: string;
  number: number;
  revision: number;
  place: "earlier" | "gone" | "hand" | "photo" | "table" | "unseen";
  byCamera: boolean;
  status: "error" | "incomplete" | "reroll" | "unsure" | "total";
  revealed: boolean;
  keptBack: boolean;
  takesSpace: boolean;
  question: QuestionView | null;
  counting: Line | null;
  row: Array<"half" | "owed-half" | "owed-whole" | "whole">;
  buzzes: Array<Placing>;
  shouters: Array<number>;
  counter: number | null;
  repeated: boolean;
  changed: boolean;
  expected: number;
  pieces: Array<PieceView>;
  rings: Array<Ring>;
  message: string | null;
  call: number | "granny-apples" | null;
  basket: number;
  steps: Array<StepView>;
  surplus: Array<string>;
  nudge: NudgeView | null;
  seenAgain: boolean;
  round: RoundView | null;
  double: string | null;
  unscored: boolean;
  skipped: boolean;
}

export interface RoundView {
  scored: boolean;
  right: Array<number>;
  wrong: Array<number>;
  mayShout: Array<number>;
}

export interface SampleView {
  photo: string;
  source: "answer" | "built-in" | "laid-out";
}

export interface ScriptKey {
  id: string;
  key: string;
}

export interface Seat {
  language: "en" | "es" | null;
  spared: boolean;
  head_start: number;
  lead: number;
  mascot: string | null;
}

export interface SetUpView {
  step: "area" | "camera" | "domes" | "faces" | "names" | "test";
  isFirst: boolean;
  count: number;
  rows: Array<Array<string>>;
  asking: string | null;
  answered: number;
  mayLack: boolean;
  shot: Shot | null;
  pieces: Array<PieceView>;
  mending: MendingView | null;
}

export interface SettingsView {
  mirror: boolean;
  area: Area | null;
  language: string | null;
  rules: Array<string>;
  mode: string;
  delay: number;
  chime: boolean;
  show: boolean;
  buzzers: boolean;
  houseRules: string;
  houseAdvanced: Array<string>;
}

export interface SheetRoll {
  roll: DrawnRoll;
  sum: PracticeSum;
  working: Array<string>;
}

export interface Shot {
  photo: string | null;
  width: number;
  height: number;
}

export interface SpokenPart {
  text: string;
  call: string | null;
}

export interface SpokenView {
  text: string;
  count: number;
  roll: string | null;
  language: string;
  parts: Array<SpokenPart>;
  cues: Array<string>;
}

export interface StepView {
  label: string;
  text: string;
  halves: number;
  running: number;
}

export interface View {
  language: string;
  settings: SettingsView;
  draft: DraftView | null;
  faces: Array<FaceView>;
  pieceCount: number;
  camera: CameraView;
  setUp: SetUpView | null;
  rolls: Array<RollView>;
  onShow: string | null;
  picked: boolean;
  game: GameView | null;
  prompt: PromptView | null;
  keypad: KeypadView;
  newGame: NewGameView;
  gameRevision: number;
  endedGame: boolean;
  swap: Array<string> | null;
  voice: VoiceView;
  spoken: SpokenView;
  reply: ReplyView;
  waiting: boolean;
  restedAt: number | null;
  players: Players;
  mascots: Array<string>;
  warnings: Array<WarningView>;
}

export interface VoiceView {
  status: "broken" | "muted" | "on";
  problem: string | null;
}

export interface WarningView {
  code: string;
  detail: string;
  cause: string | null;
  lasting: boolean;
}
