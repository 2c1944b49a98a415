export const withTax = (amount) => amount * 1.2;
