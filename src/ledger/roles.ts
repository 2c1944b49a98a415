/** What a plan adds to the verdict. */
export interface Roles {
  /** It may carry on anyone's finished work. */
  lead?: string;
  sweeps(agent: string): boolean;
  deletes(agent: string, path: string): boolean;
}

export const NO_ROLES: Roles = { sweeps: () => false, deletes: () => false };
