export const storedNights = async () => [];
