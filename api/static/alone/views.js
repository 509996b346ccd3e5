export const page = { changed() {}, busy: () => false, otherTabs: new BroadcastChannel("x") };
export const banner = () => null, menu = () => null;
