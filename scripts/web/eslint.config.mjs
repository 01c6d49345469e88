import js from '@eslint/js';

const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
    js.configs.recommended,
    {
        rules: {
            eqeqeq: 'error',
            'no-eval': 'error',
            'no-shadow': 'error',
            'no-var': 'error',
            'prefer-const': 'error',
            'no-restricted-properties': [
                'error',
                ...markup.map((property) => ({ property, message: 'Names must stay text.' })),
            ],
        },
    },
    { files: ['src/**', 'examples/**'], rules: { 'no-undef': 'off' } }, // tsc knows the browser's names
];
