// Keeps an element exactly over the picture, which is smaller than its video element when there are black bars.

/** The largest box of the picture's shape that fits in the middle of `box`, as object-fit: contain places it. */
export function contain(box, picture) {
  const scale = Math.min(box.width / picture.width, box.height / picture.height);
  const [width, height] = [picture.width * scale, picture.height * scale];
  return { left: (box.width - width) / 2, top: (box.height - height) / 2, width, height };
}

export function coverPicture(video, cover, onChange) {
  const place = () => {
    if (!video.videoWidth) return;
    video.parentElement.style.setProperty("--shape", video.videoWidth / video.videoHeight);
    video.parentElement.classList.toggle("upright", video.videoHeight > video.videoWidth);
    const box = contain(video.getBoundingClientRect(), { width: video.videoWidth, height: video.videoHeight });
    for (const [side, size_px] of Object.entries(box)) cover.style[side] = `${size_px}px`;
    onChange();
  };
  new ResizeObserver(place).observe(video);
  video.addEventListener("resize", place);
}
