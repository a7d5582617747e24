import js from '@eslint/js';

// The type checker finds undefined names, and knows Node's.
export default [js.configs.recommended, { rules: { 'no-undef': 'off' } }];
