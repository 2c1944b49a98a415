// The ways of naming a test that several languages share. The group is the name of the source.

import type { TestLayout } from './language.ts';

export const PREFIXED = /^test_(.+)\.\w+$/;
export const SUFFIXED = /^(.+)_(?:tests?|spec)\.\w+$/;
export const BY_CLASS: TestLayout = { names: [/^(.+?)(?:Tests?|IT|Spec)\.\w+$/], hint: /IT\./ };
